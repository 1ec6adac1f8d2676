"""Tables laid out for readers, as both papers have them."""

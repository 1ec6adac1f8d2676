"""Exported models, and their predictions on new documents."""

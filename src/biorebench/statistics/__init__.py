"""Intervals and paired tests of micro F1, over test documents and seeds."""

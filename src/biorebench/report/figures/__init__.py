"""Figures, readable in print and without colour."""

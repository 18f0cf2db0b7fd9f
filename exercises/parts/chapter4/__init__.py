"""Diagnostics for multiple regression."""

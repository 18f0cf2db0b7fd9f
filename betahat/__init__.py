"""Verified problem sets, marking memos and checked derivations for linear regression."""

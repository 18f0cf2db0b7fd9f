"""Terms, formulas, the prover, the book of proofs and the checker of derivations."""

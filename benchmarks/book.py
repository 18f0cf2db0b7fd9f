"""Checks the book of proofs from cold, then mutates every step: python benchmarks/book.py"""

import sys
from collections import Counter
from dataclasses import replace
from time import process_time


def main() -> int:
    start = process_time()
    from derive.book import proofs
    from derive.mutation import slips
    from derive.proof import Claim
    from derive.refute import counterexample
    from derive.verify import check_step, setting_of, verify

    book = list(proofs().values())
    statuses = Counter(outcome.status for proof in book for outcome in verify(proof).values())
    print(f"{len(book)} proofs, {statuses.total()} steps, checked from cold in {process_time() - start:.2f} s of CPU")
    for status, count in statuses.most_common():
        print(f"  {status:7}{count:5}  {count / statuses.total():6.1%}")

    mutants: Counter[tuple[str, bool, bool]] = Counter()
    citations: Counter[tuple[str, bool]] = Counter()
    claims = [proof[at] for proof in book for at in range(len(proof.claims))]
    for proof in book:
        for step in proof.steps:
            for slip in slips(step.relation):
                accepted = check_step(proof, replace(step, relation=slip.line)) is not None
                mutants[slip.kind, counterexample(slip.line, setting_of(proof)) is not None, accepted] += 1
            for reason in (reason for reason in step.reasons if not isinstance(reason, str)):
                rest = tuple(other for other in step.reasons if other != reason)
                citations["removed", check_step(proof, replace(step, reasons=rest)) is not None] += 1
                others = [claim for claim in claims if not (isinstance(reason, Claim) and claim.proof is reason.proof)]
                wrong = others[citations.total() % len(others)]
                citations["replaced", check_step(proof, replace(step, reasons=(*rest, wrong))) is not None] += 1

    print(f"\n{'mutation':10}{'mutants':>9}{'refuted':>9}{'refuted and accepted':>22}{'unrefuted, accepted':>22}")
    kinds = sorted({kind for kind, _, _ in mutants})
    for name, wanted in [*((kind, [kind]) for kind in kinds), ("all", kinds)]:
        count = Counter[tuple[bool, bool]]()
        for kind, refuted, accepted in mutants:
            count[refuted, accepted] += mutants[kind, refuted, accepted] * (kind in wanted)
        refutations = count[True, False] + count[True, True]
        print(f"{name:10}{count.total():9}{refutations:9}{count[True, True]:22}{count[False, True]:22}")
    for change in ("removed", "replaced"):
        tried = citations[change, True] + citations[change, False]
        print(f"citations {change}: {tried}, of which {citations[change, True]} still check")
    return int(any(refuted and accepted for _, refuted, accepted in mutants))


if __name__ == "__main__":
    sys.exit(main())

"""Every question type over many seeds, judged by a calculator and by statsmodels.

python -m benchmarks.sweep [--seeds 200] [--chapter C] [--workers N] [ID | ID,ID,... ...]

Ids that are joined by commas are set as one question, with the form of data left to betahat.
"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from exercises import catalogue
from exercises.paper.pages import documents
from tests.oracles import answers_off, lines_off
from tests.papers import stored, variant


def sweep(seeds: int, id: str) -> Counter[str]:
    """The seeds take turns with both kinds of numbers and each form of given data."""
    tally: Counter[str] = Counter()
    ids, start = id.split(","), time.process_time()
    forms = (None,) if ids[1:] else (None, *catalogue.parts()[id].given)
    for seed in range(seeds):
        given = forms[seed // 2 % len(forms)]
        data = {"numbers": ("friendly", "natural")[seed % 2]} | ({"given": given} if given else {})
        try:
            version = variant(ids, seed, **data)
            documents(version)
        except Exception as error:
            print(f"{id}, seed {seed}, {data}: {error!r}")
            tally["failures"] += 1
            continue
        (question,) = stored(version)["questions"]
        for fault, found in (("lines off", lines_off(question)), ("answers off", answers_off(question))):
            tally[fault] += len(found)
            if found:
                print(f"{id}, seed {seed}, {data}: {found}")
        for part in question["parts"]:
            tally.update(lines=len(part["working"]), answers=len(part["answers"]))
        tally.update(papers=1)
    print(f"{id}: {1000 * (time.process_time() - start) / seeds:.0f} ms a seed", flush=True)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--chapter", type=int)
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()
    ids = args.ids or [id for id, part in catalogue.parts().items() if args.chapter in (None, part.chapter)]
    with ProcessPoolExecutor(args.workers) as pool:
        tally = sum(pool.map(partial(sweep, args.seeds), ids), Counter())
    faults = {name: tally[name] for name in ("failures", "lines off", "answers off")}
    print(dict(tally) | faults)
    return int(any(faults.values()))


if __name__ == "__main__":
    sys.exit(main())

"""How long reading and analysing take at and above usual sizes, and whether the second judge raises false alarms.

python benchmarks/analysis.py sizes
python benchmarks/analysis.py alarms 2000
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = [  # rows, predictors, the form of each term, selection
    (1_000, 10, "{}", ""),
    (10_000, 10, "{}", ""),
    (10_000, 10, "{}", "stepwise"),
    (10_000, 10, "log({})", ""),
    (20_000, 40, "{}", ""),
    (20_000, 40, "{}", "stepwise"),
]
MODELS = [
    "y ~ x",
    "y ~ x + z",
    "y ~ x + z - 1",
    "y ~ x * z",
    "y ~ poly(x, 4, raw = TRUE)",
    "y ~ x * g",
    "y ~ g - 1",
    "y ~ 1",
    "log(abs(y)) ~ log(abs(x)) + I(1/z)",
]


def solve(path, model, method):
    from exercises.analysis import analyse
    from exercises.tables import read_dataset, read_table

    dataset, _ = read_dataset(read_table(Path(path)), model)
    json.dumps(analyse(dataset, select=method or None).to_json())
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{time.process_time():6.2f} s of CPU, {megabytes:4.0f} MB")


def sizes():
    """Each in a process of its own, so that start-up counts."""
    dice = random.Random(1)
    for n, k, form, method in SIZES:
        names = [f"x{j}" for j in range(1, k + 1)]
        rows = [[dice.uniform(1, 100) for _ in names] for _ in range(n)]
        lines = [",".join(f"{value:.3f}" for value in (sum(row[::2]) + dice.gauss(0, 9), *row)) for row in rows]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "data.csv")
            path.write_text("\n".join([",".join(["y", *names]), *lines]))
            print(f"{n:6} rows, {k} of {form.format('x'):6} {method:8}", end="", flush=True)
            model = "y ~ " + " + ".join(map(form.format, names))
            subprocess.run([sys.executable, __file__, "solve", str(path), model, method], check=True)


def awkward_data(dice):
    """Far from the origin, nearly collinear, nearly perfect, or with one wild row."""
    from decimal import Decimal

    n = dice.choice([2, 3, 4, 5, 6, 8, 12, 40])
    origin, unit = dice.choice([0, 0, 2000, 18 * 10**11]), Decimal(10) ** dice.choice([0, 0, -2, -12, 9])
    x = [(origin + dice.randint(-9, dice.choice([3, 99]))) * unit for _ in range(n)]
    x[0] *= dice.choice([1, 1, 1, 10**6])
    gap, noise = Decimal(10) ** dice.choice([0, 0, -5, -11]), dice.choice([0, 1, 1, 100, Decimal("1e-9")])
    z = [dice.choice([0, 1]) * value + gap * unit * dice.randint(1, 9) for value in x] if dice.random() < 0.5 else []
    z = z or [value + gap * unit * dice.randint(1, 9) for value in x]
    slope = dice.choice([0, 1, 3])
    y = [slope * value + noise * unit * dice.randint(-3, 3) for value in x]
    y[-1] += dice.choice([0, 0, 1, 10**7]) * unit
    columns = {"y": y, "x": x, "z": z, "g": dice.choices("abc", k=n)}
    return {name: tuple(map(str, values)) for name, values in columns.items()}


def alarms(count):
    from exercises.analysis import analyse
    from exercises.errors import InputError, VerificationError
    from exercises.fitting.dataset import Dataset
    from exercises.model import variables

    refused = unconfirmed = false = 0
    for seed in range(int(count)):
        dice = random.Random(seed)
        dataset = Dataset(dice.choice(MODELS), awkward_data(dice))
        at = {name: dataset.data[name][0] for name in variables(dataset)[1]}
        try:
            analysis = analyse(dataset, at, dice.choice(["forward", "backward", "stepwise"]))
            json.dumps(analysis.to_json(), allow_nan=False)
            unconfirmed += bool(analysis.unconfirmed)
        except InputError:
            refused += 1
        except VerificationError as error:
            false += 1
            print(f"seed {seed}, {dataset.model}: {error}")
    print(f"{count} data sets: {refused} refused, {unconfirmed} partly beyond floating point, {false} false alarms")


if __name__ == "__main__":
    {"sizes": sizes, "alarms": alarms, "solve": solve}[sys.argv[1]](*sys.argv[2:])

"""Prints the agreement in each table of a JSON file, as krippendorff and statsmodels measure it."""

import json
import sys
from pathlib import Path

import krippendorff
import numpy as np
from statsmodels.stats import inter_rater


def measure(table: list[list[float]]) -> dict[str, float]:
    raters = max(len(item) for item in table)
    ratings = np.array([item + [np.nan] * (raters - len(item)) for item in table])
    figures = {
        "ordinal": krippendorff.alpha(ratings.T, level_of_measurement="ordinal"),
        "nominal": krippendorff.alpha(ratings.T, level_of_measurement="nominal"),
    }
    if not np.isnan(ratings).any():
        figures["fleiss"] = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(ratings)[0])
        if raters == 2:
            figures["cohen"] = inter_rater.cohens_kappa(inter_rater.to_table(ratings)[0]).kappa
    return figures


print(json.dumps([measure(table) for table in json.loads(Path(sys.argv[1]).read_text())]))

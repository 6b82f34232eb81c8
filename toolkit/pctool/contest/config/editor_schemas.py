"""JSON Schemas of the YAML files.

`python -m pctool.contest.config.editor_schemas` renews the shipped ones.
"""

import json

from pctool.base.resources import TEMPLATES
from pctool.contest.config.keys import ContestConfig, ProblemConfig, Settings


def editor_schemas() -> dict[str, str]:
    models: dict[str, type[Settings]] = {
        "contest.json": ContestConfig,
        "problem.json": ProblemConfig,
    }
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        name: json.dumps(dialect | model.model_json_schema(), indent=1) + "\n"
        for name, model in models.items()
    }


if __name__ == "__main__":
    for name, text in editor_schemas().items():
        (TEMPLATES / "schemas" / name).write_text(text)

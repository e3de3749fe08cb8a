"""Checks each line of a JSON Lines file against a schema, and prints how many lines pass."""

import json
import sys

import jsonschema

with open(sys.argv[1], encoding="utf-8") as file:
    schema = json.load(file)
validator = jsonschema.validators.validator_for(schema)(schema)
with open(sys.argv[2], encoding="utf-8") as lines:
    print(sum(validator.is_valid(json.loads(line)) for line in lines))

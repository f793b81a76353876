"""Validates reports against closed copies of their schemas, so that an undeclared field is a mismatch.

Reads {"commands": [...], "cases": [...]} from stdin. Prints each mismatch, and exits 1 if there is any.
"""

import json
import sys

from jsonschema import Draft202012Validator


def close(schema, describes_whole_value=True):
    """Adds `unevaluatedProperties: false` to every schema that describes a whole object.

    A definition or a branch may describe only some of an object's fields, as with a flattened struct. It stays open,
    and the schema that uses it is closed.
    """
    if isinstance(schema, bool):
        return
    branches = schema.get("anyOf", []) + schema.get("oneOf", []) + schema.get("allOf", [])
    for part in [*branches, *schema.get("$defs", {}).values()]:
        close(part, describes_whole_value=False)
    for child in [*schema.get("properties", {}).values(), *schema.get("prefixItems", [])]:
        close(child)
    for keyword in ["items", "additionalProperties"]:
        close(schema.get(keyword, True))

    # A schema with none of these is for a scalar, a list, a map or any JSON value.
    has_fields = branches or "properties" in schema or "$ref" in schema
    if describes_whole_value and has_fields:
        schema["unevaluatedProperties"] = False


def causes(error):
    """Yields an error, and the errors of each branch that it tried."""
    yield error
    for cause in error.context:
        yield from causes(cause)


def main():
    given = json.load(sys.stdin)
    schemas = {command["name"]: command["report"] for command in given["commands"]}
    for schema in schemas.values():
        Draft202012Validator.check_schema(schema)
        close(schema)

    status = 0
    for case in given["cases"]:
        for error in Draft202012Validator(schemas[case["capability"]]).iter_errors(case["report"]):
            status = 1
            print(f"chime {case['capability']} {case['arguments']}")
            for cause in causes(error):
                print(f"  at {list(cause.absolute_path)}: {cause.message[-200:]}")
    return status


sys.exit(main())

"""The REST API. docs/api.md is its outline, and the OpenAPI document is made from these views."""

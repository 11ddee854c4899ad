"""The native routes, one module for each resource."""

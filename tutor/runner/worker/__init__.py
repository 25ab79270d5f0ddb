"""The half of the runner that lives inside a worker. Standard library only.

Every cold run waits for these modules and the engine to load. So they do without `dataclasses`,
`pathlib` and `shutil`, which together would add a fifth to that wait.
"""

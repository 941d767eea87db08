PYTHON ?= python3
PORT ?= 8000

.PHONY: run test

run: .venv/.installed
	.venv/bin/python manage.py serve --port $(PORT)

test: .venv/.installed-dev
	.venv/bin/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/.installed: requirements.txt | .venv/bin/python
	.venv/bin/python deploy/install_torch.py
	.venv/bin/python -m pip install -r requirements.txt
	touch $@

.venv/.installed-dev: requirements-dev.txt .venv/.installed
	.venv/bin/python -m pip install -r requirements.txt -r requirements-dev.txt
	touch $@

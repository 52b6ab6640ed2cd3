import csv

import pytest

import harken


@pytest.fixture
def workspace(tmp_path):
    return harken.Workspace(tmp_path / "work [1] it's")


@pytest.fixture
def write_csv(tmp_path):
    def write(name, header, rows):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header.split(), *rows])
        return tmp_path / name

    return write

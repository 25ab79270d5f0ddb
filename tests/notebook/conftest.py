import pytest

from tests.support.kernels import install_kernels


@pytest.fixture(scope="session")
def jupyter_folder(tmp_path_factory):
    return install_kernels(tmp_path_factory.mktemp("jupyter"))

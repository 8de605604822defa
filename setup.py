"""Builds the package from the values in settings.ini."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py


class BuildWithResults(build_py):
    """Copies the committed results into the package, where the lessons find them outside a clone."""

    def run(self) -> None:
        super().run()
        for path in [Path("nbs/experiments/published.json"), *Path("nbs/experiments/results").glob("*.json")]:
            target = Path(self.build_lib, "mile_nb", path.relative_to("nbs"))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(path.read_bytes())


parser = ConfigParser()
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]

setup(
    version=settings["version"],
    description=settings["description"],
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    keywords=settings["keywords"],
    license=settings["license"],
    packages=find_packages(include=["mile_nb", "mile_nb.*"]),
    package_data={"mile_nb": ["py.typed", "models/*/*"]},
    include_package_data=False,
    cmdclass={"build_py": BuildWithResults},
    install_requires=settings["requirements"].split(),
    extras_require={"dev": settings["dev_requirements"].split()},
    entry_points={"console_scripts": settings["console_scripts"].split()},
)

"""Builds the package from the values in settings.ini."""

import shutil
from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py


class BuildWithCourse(build_py):
    """Copies the course into the package, as mile_nb/nbs. MANIFEST.in says which files belong to it."""

    def run(self) -> None:
        super().run()
        if self.editable_mode:  # the package then reads the clone's own nbs/
            return
        package = Path(self.build_lib, "mile_nb")
        shutil.rmtree(package / "nbs", ignore_errors=True)  # an earlier build may have left files that are now gone
        self.run_command("egg_info")
        for name in self.get_finalized_command("egg_info").filelist.files:
            if Path(name).parts[0] == "nbs":
                target = package / name
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(name, target)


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
    package_data={"mile_nb": ["py.typed", "models/**/*", "datasets/storybook_*/*", "datasets/storybook_*/*/*"]},
    include_package_data=False,
    cmdclass={"build_py": BuildWithCourse},
    install_requires=settings["requirements"].split(),
    extras_require={"dev": settings["dev_requirements"].split()},
    entry_points={"console_scripts": settings["console_scripts"].split()},
)

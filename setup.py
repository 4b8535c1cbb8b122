from setuptools import find_packages, setup

setup(
    cffi_modules=["pygrapheme/native/build.py:ffibuilder"],
    packages=[*find_packages(include=["pygrapheme*"]), "pygrapheme.models"],
)

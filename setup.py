from setuptools import setup

setup(cffi_modules=["pygrapheme/native/build.py:ffibuilder"])

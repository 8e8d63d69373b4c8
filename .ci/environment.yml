channels:
  - conda-forge
dependencies:
  - python=3.12
  - jupyterlab=4.6.4
  - notebook=7.6.3
  - nbconvert=7.17.2
  - nbgrader=0.9.5
  - jupyter_kernel_test=0.7.0
  - golangci-lint=2.12.2
  - goreleaser=2.11.2
  - shellcheck=0.11.0

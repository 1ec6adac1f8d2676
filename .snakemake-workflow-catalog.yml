usage:
  mandatory-flags:
    desc: >-
      The Snakefile imports the library `biorebench`. Install it beside Snakemake with pip, from
      the repository and tag that you deploy. Name your study in config/config.yaml.
    flags: ""
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true

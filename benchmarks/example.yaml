# The study behind the README's figure. Lay it over config/stand-ins.yaml.
study: example
threads: 1
studies:
  example:
    corpora: [bc5cdr]
    methods: [one-pass]
    augmentations: [none, mure, mure-full-graph]
    settings: {epochs: 1}

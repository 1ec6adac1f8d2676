# The studies behind docs/results.md that are not built in. Name one with --config study=NAME.
threads: 1
studies:
  # One seed of each corpus on hand.
  markers:
    corpora: [bc5cdr, chemprot, ddi, chemdisgene, cpi-draft]
    seeds: [907]
    settings: {epochs: 3, learning_rate: 1.0e-4}
    overrides:
      - {corpus: bc5cdr, settings: {epochs: 2}}
      - {corpus: chemprot, settings: {learning_rate: 1.5e-4}}

  # Cut down to what two cores can do.
  four-methods:
    corpora: [bc5cdr]
    methods: [markers, replacement, addition, one-pass]
    seeds: [907]
    overrides:
      - {method: markers, settings: &short {epochs: 1, learning_rate: 1.0e-4}}
      - {method: replacement, settings: &cut {<<: *short, max_length: 128}}
      - {method: addition, settings: *cut}

  # Each kind of knowledge that needs no network. Lay this file over config/stand-ins.yaml.
  knowledge:
    corpora: [bc5cdr]
    augmentations: [none, descriptions, mure, rotate, fingerprints]
    seeds: [907]
    settings: *short

  larger-model: {corpora: [bc5cdr], models: [bert-base], methods: [one-pass], seeds: [907]}

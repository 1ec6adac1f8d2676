# The studies of everything.py, on the files of synthetic_inputs.py. It adds the servers' addresses.
threads: 1
corpora:
  own:
    format: pubtator
    files: {train: train.txt, validation: validation.txt, test: test.txt}
    pairs: [[Chemical, Disease]]
    graph: own-triples
models:
  small: {weights: ./encoder, settings: {epochs: 1}}
  chemberta: {weights: ./chemberta}
  molbert: {molbert: {path: molbert.zip}}
knowledge:
  own-descriptions: {format: descriptions, files: descriptions.tsv}
  own-smiles: {format: smiles, files: smiles.tsv}
  own-edges: {format: triples, files: triples.tsv}
  own-vectors: {format: gensim, files: vectors.bin}
graphs:
  own-triples:
    knowledge: own-edges
    search: {size: 50, learning_rate: 0.01, batch_size: 1024, epochs: 1}
augmentations:
  descriptions: {knowledge: own-descriptions}
  literature: {knowledge: own-vectors}
  fingerprints: &smiles {knowledge: own-smiles}
  chemberta: *smiles
  molbert: *smiles
studies:
  methods: &base
    corpora: own
    models: small
    methods: [markers, replacement, addition, one-pass]
    seeds: 907
    keep_weights: true
  knowledge:
    <<: *base
    methods: one-pass
    augmentations: [none, descriptions, mure, rotate, mure-shuffled, literature, fingerprints, chemberta, molbert]
    augment: best
    training_sizes: {documents: 10}
  appended: {<<: *base, methods: markers, augmentations: descriptions}
predictions:
  files: {model: model, input: test.txt}
  pmids: {model: model, input: pmids.txt}

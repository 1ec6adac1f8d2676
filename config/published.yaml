# The papers' own figures, by the catalogue's names. The report sets them beside ours.
papers:
  - name: Sänger & Leser
    citation: Sänger and Leser, Knowledge-augmented Pre-trained Language Models for Biomedical Relation Extraction
    describes: [markers]
    method: markers # that of the figures below
    runs: 3
    with_validation: false
    settings:
      epochs: [12]
      learning_rate: [5.0e-6, 3.0e-5, 5.0e-5]
      max_length: [256, 384, 512]
      batch_size: [8, 16, 32]
      context: [0, 1]
      pretrained: [true]
      inferred: [true]
      graph: [chemical-disease, chemical-gene, complete]
    differences:
      all:
        - a pair past the length limit is kept, not dropped
        - nested mentions do not duplicate text
      bc5cdr: ["BC5CDR has the official gold, with 1,066 test relations and not 1,088"]
      chemdisgene: [ChemDisGene's gold is not spread over composite ids]
      cpi: [CPI's sentences are not split again, and its held-out documents could not be checked against theirs]
      ddi: [DDI's sentences are not split again]
      head-description: &release [knowledge comes from other releases]
      tail-description: *release
      descriptions: *release
      mure-full-graph: *release
      rotate-full-graph: *release
      literature: [mentions may be linked to other vectors]
      fingerprints: [&smiles SMILES need not be DrugBank's]
      chemberta: [*smiles, &state "a molecule is its encoder's [CLS] state, not the pooler's", ChemBERTa's tail gets its own molecule]
      molbert: [*smiles, *state]
    # Tables 2 and 3: the mean and its σ. The paper's graphs hold nothing out.
    f1:
      pubmedbert:
        bc5cdr:
          none: [64.16, 0.51]
          head-description: [63.30, 0.48]
          tail-description: [64.34, 0.12]
          descriptions: [62.03, 0.73]
          mure-full-graph: [65.30, 0.84]
          rotate-full-graph: [65.35, 0.52]
          literature: [65.65, 0.45]
          fingerprints: [65.34, 0.42]
          chemberta: [65.66, 0.27]
          molbert: [65.46, 0.49]
        chemdisgene:
          none: [52.83, 3.05]
          tail-description: [48.91, 0.47]
          head-description: [50.38, 1.74]
          descriptions: [50.49, 1.10]
          mure-full-graph: [53.88, 2.30]
          rotate-full-graph: [48.66, 2.64]
          literature: [52.59, 0.48]
        chemprot:
          none: [77.25, 0.15]
          head-description: [77.70, 0.47]
          tail-description: [78.22, 0.34]
          descriptions: [77.60, 0.31]
          mure-full-graph: [77.52, 0.47]
          rotate-full-graph: [77.83, 0.09]
          literature: [78.04, 0.39]
          fingerprints: [77.91, 0.61]
          chemberta: [78.08, 0.66]
          molbert: [78.08, 0.40]
        cpi:
          none: [81.62, 0.48]
          head-description: [81.57, 0.26]
          tail-description: [81.64, 0.39]
          descriptions: [81.23, 0.34]
          mure-full-graph: [82.21, 0.47]
          rotate-full-graph: [82.45, 0.33]
          literature: [82.89, 0.21]
          fingerprints: [81.88, 0.78]
          chemberta: [81.20, 0.90]
          molbert: [81.31, 0.24]
        ddi:
          none: [82.10, 1.20]
          descriptions: [81.45, 0.63]
          mure-full-graph: [82.83, 0.34]
          rotate-full-graph: [82.30, 0.39]
          literature: [83.28, 0.30]
          fingerprints: [81.78, 0.79]
          chemberta: [81.95, 0.98]
          molbert: [81.75, 0.76]
      roberta-large-pm:
        bc5cdr:
          none: [67.85, 0.70]
        chemdisgene:
          none: [52.80, 2.82]
        chemprot:
          none: [79.82, 0.60]
        cpi:
          none: [80.42, 0.42]
        ddi:
          none: [83.11, 0.19]
      biolinkbert-large:
        bc5cdr:
          none: [68.10, 0.88]
          head-description: [68.01, 0.13]
          tail-description: [67.32, 0.36]
          descriptions: [67.51, 0.78]
          mure-full-graph: [67.32, 0.81]
          rotate-full-graph: [67.59, 0.51]
          literature: [67.35, 0.42]
          fingerprints: [67.67, 0.24]
          chemberta: [66.72, 1.31]
          molbert: [67.66, 0.46]
        chemdisgene:
          none: [57.27, 2.72]
          tail-description: [54.47, 1.56]
          head-description: [52.45, 3.91]
          descriptions: [50.77, 0.85]
          mure-full-graph: [53.27, 2.16]
          rotate-full-graph: [55.90, 0.65]
          literature: [53.26, 1.80]
        chemprot:
          none: [79.92, 0.06]
          head-description: [79.47, 0.71]
          tail-description: [79.98, 0.74]
          descriptions: [80.15, 0.53]
          mure-full-graph: [79.89, 0.33]
          rotate-full-graph: [80.33, 0.56]
          literature: [80.22, 0.80]
          fingerprints: [79.86, 0.51]
          chemberta: [79.33, 0.80]
          molbert: [79.52, 0.54]
        cpi:
          none: [81.79, 1.28]
          head-description: [79.28, 2.91]
          tail-description: [82.32, 0.29]
          descriptions: [81.53, 0.01]
          mure-full-graph: [81.72, 1.06]
          rotate-full-graph: [81.92, 1.03]
          literature: [82.36, 0.73]
          fingerprints: [82.81, 0.20]
          chemberta: [81.15, 0.64]
          molbert: [82.92, 0.66]
        ddi:
          none: [83.24, 0.18]
          descriptions: [82.10, 0.67]
          mure-full-graph: [82.69, 0.59]
          rotate-full-graph: [83.01, 0.35]
          literature: [83.30, 0.08]
          fingerprints: [83.94, 0.55]
          chemberta: [83.19, 1.37]
          molbert: [82.79, 0.95]
    # Table AT.6.
    chosen:
      pubmedbert:
        bc5cdr: {learning_rate: 3.0e-5, batch_size: 32, max_length: 256, context: 1, prompt: false}
        chemdisgene: {learning_rate: 5.0e-5, batch_size: 32, max_length: 384, context: 0, prompt: false}
        chemprot: {learning_rate: 5.0e-5, batch_size: 32, max_length: 384, context: 1, prompt: false}
        cpi: {learning_rate: 5.0e-5, batch_size: 16, max_length: 256, context: 0, prompt: false}
        ddi: {learning_rate: 5.0e-5, batch_size: 32, max_length: 256, context: 1, prompt: false}
      roberta-large-pm:
        bc5cdr: {learning_rate: 5.0e-6, batch_size: 32, max_length: 512, context: 1, prompt: true}
        chemdisgene: {learning_rate: 3.0e-5, batch_size: 32, max_length: 384, context: 1, prompt: false}
        chemprot: {learning_rate: 3.0e-5, batch_size: 32, max_length: 256, context: 1, prompt: false}
        cpi: {learning_rate: 3.0e-5, batch_size: 16, max_length: 256, context: 0, prompt: true}
        ddi: {learning_rate: 3.0e-5, batch_size: 32, max_length: 384, context: 1, prompt: false}
      biolinkbert-large:
        bc5cdr: {learning_rate: 3.0e-5, batch_size: 16, max_length: 384, context: 1, prompt: true}
        chemdisgene: {learning_rate: 5.0e-6, batch_size: 16, max_length: 384, context: 1, prompt: false}
        chemprot: {learning_rate: 5.0e-5, batch_size: 32, max_length: 256, context: 1, prompt: true}
        cpi: {learning_rate: 5.0e-5, batch_size: 16, max_length: 256, context: 0, prompt: true}
        ddi: {learning_rate: 3.0e-5, batch_size: 32, max_length: 384, context: 0, prompt: false}
    # Table AT.7: F1 alone, then with text, embeddings and structure.
    by_relation:
      biolinkbert-large:
        chemprot:
          "CPR:5": [75.67, 76.38, 73.73, 76.23]
          "CPR:6": [83.68, 84.73, 84.42, 85.25]
          "CPR:4": [84.51, 84.87, 85.17, 84.04]
          "CPR:3": [76.56, 75.89, 75.85, 75.41]
          "CPR:9": [70.88, 70.50, 72.19, 71.91]
        ddi:
          advise: [90.44, 88.95, 89.79, 89.96]
          effect: [80.82, 80.13, 81.57, 81.55]
          int: [58.37, 56.68, 58.48, 55.11]
          mechanism: [87.02, 85.52, 86.59, 85.85]
    # Section 4.3. Its ceiling is of the whole corpus.
    recall:
      biolinkbert-large:
        bc5cdr: {within: 84.0, across: 52.0, ceiling: 94.16}
        chemdisgene: {within: 67.0, across: 42.0, ceiling: 96.34}

  - name: Liu et al.
    citation: Liu, Fan and Dong, JMIR Med Inform 8(5):e17644, 2020, doi:10.2196/17644
    describes: [replacement, addition]
    method: replacement
    runs: 5
    with_validation: true
    settings: {epochs: [3], max_length: [512], batch_size: [6], pretrained: [true], whole_document: [false], mask_others: [true]}
    differences:
      all:
        - the published values are approximate, since they follow from the paper's prose and not from its tables
        - the learning rate, which the paper does not give, is our own
    f1:
      scibert: {bc5cdr: {none: [64.0]}}
      bert-base: {bc5cdr: {none: [60.5]}}

# Sänger & Leser's Tables AT.1 (`linked`), AT.2 (`labels`) and AT.3 (`described`). Shares of mentions, in percent.
corpora:
  bc5cdr:
    described: {chemical: 95.34, disease: 99.05}
  chemdisgene:
    described: {disease: 96.76, gene: 97.48}
  chemprot:
    linked: {chemical: 78.63, gene: 72.01}
    described: {chemical: 78.20, gene: 67.87}
    labels:
      "CPR:3": [upregulator, "upregulator, activator, indirect upregulator"]
      "CPR:4": [downregulator, "downregulator, inhibitor, indirect downregulator"]
      "CPR:5": [agonist, "agonist, agonist-activator, agonist-inhibitor"]
      "CPR:6": [antagonist, antagonist]
      "CPR:9": [substrate, "substrate, product of"]
  cpi:
    linked: {chemical: 92.79, gene: 72.65}
    described: {chemical: 92.79, gene: 72.65}
  ddi:
    linked: {chemical: 88.28}
    described: {chemical: 88.16}

# Their Table AT.5.
models:
  pubmedbert: {data: PubMed, tasks: "MLM, NSP", reported: {ChemProt: 77.24, DDI: 82.36}}
  roberta-large-pm: {data: "PubMed, PMC, MIMIC-III", tasks: "MLM, NSP", reported: {ChemProt: 76.2, DDI: 82.1}}
  biolinkbert-large: {data: PubMed, tasks: "MLM, NSP, DRP", reported: {ChemProt: 79.98, DDI: 83.35}}

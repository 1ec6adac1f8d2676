models:
  minilm: {title: MiniLM, weights: sentence-transformers/all-MiniLM-L6-v2}
  distilbert: {title: DistilBERT, weights: distilbert/distilbert-base-uncased}
  bert-base: {title: BERT-base, weights: google-bert/bert-base-uncased}
  roberta-base: {title: RoBERTa-base, weights: FacebookAI/roberta-base}

  # Sänger & Leser's three.
  pubmedbert: {title: PubMedBERT, weights: microsoft/BiomedNLP-BiomedBERT-base-uncased-abstract-fulltext}
  roberta-large-pm: # RoBERTa-large-PM-M3-Voc, under CC BY-NC 4.0
    title: RoBERTa-large-PM
    archive:
      - url: https://dl.fbaipublicfiles.com/biolm/RoBERTa-large-PM-M3-Voc-hf.tar.gz
  biolinkbert-large: {title: BioLinkBERT-large, weights: michiyasunaga/BioLinkBERT-large}

  # Liu et al.'s, beside bert-base.
  scibert: {title: SciBERT, weights: allenai/scibert_scivocab_uncased}

  # Molecule encoders.
  chemberta: {weights: seyonec/ChemBERTa-zinc-base-v1}
  molbert:
    molbert:
      - url: https://ndownloader.figshare.com/files/25611290
        member: molbert_100epochs/checkpoints/last.ckpt

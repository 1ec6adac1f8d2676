# Snakemake looks for profiles/ beside this file, and the Workflow Catalog for workflow/Snakefile.


include: "workflow/Snakefile"

# Snakemake looks for profiles/ beside this file, and the Workflow Catalog for workflow/Snakefile.


include: "workflow/Snakefile"


# Snakemake forgets the default target of an included file.
workflow.default_target = "all"

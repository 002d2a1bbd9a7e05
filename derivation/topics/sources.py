"""Where the theorems that the pages cite are proved."""

CASELLA_BERGER = "Casella and Berger, Statistical Inference"
HORN_JOHNSON = "Horn and Johnson, Matrix Analysis"

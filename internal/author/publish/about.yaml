# What only the benchmark's author knows. `benchcut publish` puts it into the dataset card,
# CITATION.cff and croissant.json. Every field is required unless it says otherwise.

name:
version:                # such as 1.0.0
date:                   # of publication, as 2027-01-31
url:                    # where the folder will be uploaded
license:                # of the annotations: an SPDX id, such as CC-BY-4.0, or a URL
creators:
  - name:               # a person as "Family, Given", or an organisation
    affiliation:        # optional
description:            # what the benchmark measures, in a paragraph

sources:                # where the footage and any borrowed annotations come from, one to a line
  -
method:                 # how clips were chosen and labels were made
synthetic_data:         # true if a model made any footage, question or label, else false

use_cases:              # what it is fit for, and what it is not
limitations:
biases:
personal_information:   # faces, voices, names and the like, and what consent there is
social_impact:

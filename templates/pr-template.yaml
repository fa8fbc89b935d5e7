# The pull-request template of a project whose studygate.yaml has no `pr` key.
sections:
  - {title: Background, fill: [background]}
  - {title: Exit Criteria, fill: [criteria]}
  - title: Implementation
    fill: [recipe]
    subsections:
      - title: Change categories
        select: at-least-one
        options:
          - Model or runtime behavior
          - Public API
          - ABI
          - Bundle or artifact format
          - Dependencies
          - Documentation only
          - CI or developer tooling
        default: Documentation only
        default_shipped: Model or runtime behavior
  - title: Validation
    content: false
    subsections:
      - {title: Commands and Results, fill: [results]}
      - {title: "Hardware, Environment, and Revisions", fill: [environment]}
      - {title: Not Run / Remaining Gaps, fill: [gaps]}
  - title: Contributor Self-Review
    unless_draft: true
    select: confirmation
    options: [I have completed a self-review of this change.]
  - title: Notes For Future Readers
    fill: [notes]
    subsections:
      - title: Risk level
        content: true
        fill: [rationale]
        select: exactly-one
        options: [Low, Medium, High]
        default: Low
        default_shipped: Medium

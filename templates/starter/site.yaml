language: ko  # or en
# description: One line under the title.
# url: https://example.github.io/magazine/
# publisher: Your name
# repository: https://github.com/example/magazine  # where readers file corrections
# contact: editor@example.org  # for corrections, with or without a repository
# axy_source: git+https://github.com/OWNER/REPO@COMMIT  # where readers get axy, to verify
interests: []  # anything that could bias you, such as a vendor's sponsorship

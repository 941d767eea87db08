"""The Django project: settings, accounts, drawings and the jobs that recognise them."""

resources:
  - service_account.yaml
  - role.yaml
  - role_binding.yaml
  - leader_election.yaml
  - certificate_reader.yaml
  - user_roles.yaml

# The eight checks that Gatekeeper and gator make in the benchmark, in CEL.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: eight-checks
spec:
  matchConstraints:
    objectSelector:
      matchLabels: {example.com/gate: ValidatingAdmissionPolicy}
    resourceRules:
      - {apiGroups: [karpenter.k8s.aws], apiVersions: [v1], resources: [ec2nodeclasses], operations: [CREATE, UPDATE]}
  validations:
    - message: Karpenter or EKS sets this tag
      expression: >-
        !has(object.spec.tags) || !object.spec.tags.exists(key,
        key.matches('^(kubernetes[.]io/cluster|(eks:eks-cluster-name|karpenter[.]sh/node(pool|claim)|karpenter[.]k8s[.]aws/ec2nodeclass)$)'))
    - message: EC2 takes 50 tags at most
      expression: "!has(object.spec.tags) || object.spec.tags.size() < 51"
    - message: A tag is too long for EC2
      expression: "!has(object.spec.tags) || !object.spec.tags.exists(key, value, key.size() > 128 || value.size() > 256)"
    - message: AWS keeps its own prefix
      expression: "!has(object.spec.tags) || !object.spec.tags.exists(key, key.matches('^(?i)aws:'))"
    - message: No image can have this id
      expression: "!object.spec.amiSelectorTerms.exists(term, has(term.id) && !term.id.matches('^ami-[0-9a-f]{8}([0-9a-f]{9})?$'))"
    - message: These selectors do not combine
      expression: >-
        !object.spec.amiSelectorTerms.exists(term, has(term.alias) ? term.size() + object.spec.amiSelectorTerms.size() > 2 :
        term.size() > 1 && (has(term.id) || has(term.ssmParameter)))
    - message: Say who owns the named image
      expression: "!object.spec.amiSelectorTerms.exists(term, has(term.name) && (!has(term.owner) || term.owner == ''))"
    - message: No release has this alias
      expression: >-
        !object.spec.amiSelectorTerms.exists(term, has(term.alias) &&
        !term.alias.matches(r'^((al2(023)?|bottlerocket|windows20(19|22|25))@latest|al2(023)?@v\d{8}|bottlerocket@v?\d+(\.\d+){2})$'))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: eight-checks
spec: {policyName: eight-checks, validationActions: [Deny]}

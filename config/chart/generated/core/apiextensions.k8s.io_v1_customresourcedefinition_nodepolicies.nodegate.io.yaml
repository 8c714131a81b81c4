apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.21.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: nodegate
  name: nodepolicies.nodegate.io
spec:
  group: nodegate.io
  names:
    categories:
    - nodegate
    kind: NodePolicy
    listKind: NodePolicyList
    plural: nodepolicies
    singular: nodepolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.mode
      name: Mode
      type: string
    - jsonPath: .status.violations
      name: Violations
      type: integer
    - jsonPath: .status.violatingObjects
      name: Objects
      type: integer
    - jsonPath: .status.excepted
      name: Excepted
      type: integer
    - jsonPath: .status.nextExpiry
      name: Next Expiry
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 1
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NodePolicy holds an organisation's own rules, modes and exceptions.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: NodePolicySpec is an organisation's own rules, and its say
              on the built-in ones.
            properties:
              amis:
                description: AMIs governs the images that a node class selects.
                properties:
                  families:
                    description: Families are values of amiFamily.
                    items:
                      description: AMIFamily decides how a node is bootstrapped.
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  maxAgeDays:
                    description: MaxAgeDays reports a selected image once it is older.
                    format: int32
                    type: integer
                  minAgeDays:
                    description: MinAgeDays holds a younger image back from a LaunchClass's
                      status. For an EC2NodeClass it is reported.
                    format: int32
                    type: integer
                  owners:
                    description: Owners are account ids, self, amazon or aws-marketplace.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  requirePinned:
                    description: RequirePinned forbids a term that can move to another
                      image without an edit.
                    type: boolean
                type: object
              custom:
                description: Custom rules are written in CEL.
                items:
                  description: CustomRule is a rule in CEL.
                  properties:
                    expression:
                      description: Expression is true for an object that complies.
                        It reads object, and oldObject, which is null outside an update.
                      type: string
                    fieldPath:
                      description: FieldPath is the field at fault, such as spec.tags[team].
                        Left out, it is spec.
                      type: string
                    kinds:
                      description: Kinds narrows the policy's kinds for this rule.
                      items:
                        description: GuardedKind is a kind that a policy can select.
                        enum:
                        - EC2NodeClass
                        - LaunchClass
                        - Cluster
                        - ClusterClass
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    message:
                      description: Message is one line that gives the cause and the
                        fix.
                      type: string
                    name:
                      description: Name makes the rule's id, custom.NAME.
                      type: string
                  required:
                  - expression
                  - message
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              exceptions:
                description: Exceptions lift rules from some objects for a time.
                items:
                  description: Exception lifts rules from some of the objects that
                    its policy selects.
                  properties:
                    expires:
                      description: Expires is a time such as 2027-03-01T17:00:00Z,
                        or a date, which stands for the start of that day in UTC.
                      type: string
                    kinds:
                      description: Kinds are the kinds selected.
                      items:
                        description: GuardedKind is a kind that a policy can select.
                        enum:
                        - EC2NodeClass
                        - LaunchClass
                        - Cluster
                        - ClusterClass
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    names:
                      description: Names may hold * wildcards.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    namespaces:
                      description: Namespaces may hold * wildcards. Node classes have
                        no namespace, so this leaves them out.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    reason:
                      description: Reason shows in the object's report.
                      type: string
                    rules:
                      description: Rules are written like the keys of modes.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - expires
                  - reason
                  - rules
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              forbidPublicAddresses:
                description: 'ForbidPublicAddresses demands associatePublicIPAddress:
                  false.'
                type: boolean
              match:
                description: Match selects the objects that the policy judges. Left
                  out, it selects all.
                properties:
                  kinds:
                    description: Kinds are the kinds selected.
                    items:
                      description: GuardedKind is a kind that a policy can select.
                      enum:
                      - EC2NodeClass
                      - LaunchClass
                      - Cluster
                      - ClusterClass
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  names:
                    description: Names may hold * wildcards.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  namespaces:
                    description: Namespaces may hold * wildcards. Node classes have
                      no namespace, so this leaves them out.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              maxReplacedNodes:
                description: MaxReplacedNodes is the most nodes that one change may
                  replace without an acknowledgement.
                format: int32
                type: integer
              mode:
                description: Mode is that of the rules which this policy defines.
                  Left out, it is deny.
                x-kubernetes-preserve-unknown-fields: true
              modes:
                additionalProperties:
                  description: |-
                    Mode is what a rule's findings do: deny, warn, audit or off.
                    The schema leaves its type open, because YAML reads an unquoted off as false.
                  x-kubernetes-preserve-unknown-fields: true
                description: Modes sets the mode of single rules, built-in ones too.
                  A key is a rule id, a family such as tags.*, or *.
                type: object
              requireEncryptedVolumes:
                description: 'RequireEncryptedVolumes demands encrypted: true of every
                  volume.'
                type: boolean
              requireIMDSv2:
                description: 'RequireIMDSv2 demands httpTokens: required.'
                type: boolean
              requiredTopologyLabels:
                description: |-
                  RequiredTopologyLabels must be on a Cluster's control plane and on each of its workers.
                  They apply to a ClusterClass only if match.kinds names that kind.
                items:
                  description: RequiredKey is a tag or label that must be present.
                  properties:
                    key:
                      description: Key is written in full.
                      type: string
                    values:
                      description: Values are those allowed, and may hold * wildcards.
                        Left out, any value but an empty one will do.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - key
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              tags:
                description: Tags governs a node class's spec.tags.
                properties:
                  defaults:
                    additionalProperties:
                      type: string
                    description: Defaults are added to a LaunchClass that lacks them,
                      and never to an EC2NodeClass.
                    type: object
                  forbidden:
                    description: Forbidden keys may hold * wildcards.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  required:
                    description: Required tags must be present.
                    items:
                      description: RequiredKey is a tag or label that must be present.
                      properties:
                        key:
                          description: Key is written in full.
                          type: string
                        values:
                          description: Values are those allowed, and may hold * wildcards.
                            Left out, any value but an empty one will do.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
            type: object
          status:
            default:
              observedGeneration: 0
            description: The default keeps Flux and Argo CD from taking a new object
              for a ready one.
            properties:
              conditions:
                description: Conditions hold Ready, which is True if the whole policy
                  compiles, whatever violates it.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              excepted:
                description: Excepted counts the findings that an exception lifts.
                format: int32
                type: integer
              expiredExceptions:
                description: ExpiredExceptions counts the exceptions that no longer
                  do anything.
                format: int32
                type: integer
              mode:
                description: Mode is spec.mode, or its default.
                type: string
              nextExpiry:
                description: NextExpiry is when the next exception ends.
                format: date-time
                type: string
              objects:
                description: Objects names the first of those, as Kind/name or Kind/namespace/name.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: ObservedGeneration is the generation that Ready describes.
                  The counts follow within seconds.
                format: int64
                type: integer
              rules:
                description: Rules counts the same by rule and severity.
                items:
                  description: RuleCount is a number of findings.
                  properties:
                    count:
                      description: Count is how many there are.
                      format: int32
                      type: integer
                    rule:
                      description: Rule is the rule's id.
                      type: string
                    severity:
                      description: Severity is that of the findings.
                      type: string
                  required:
                  - count
                  - rule
                  - severity
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              violatingObjects:
                description: ViolatingObjects counts the objects that have a violation.
                format: int32
                type: integer
              violations:
                description: Violations counts the findings in every mode, less those
                  that are excepted.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}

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
  name: nodeclassreports.nodegate.io
spec:
  group: nodegate.io
  names:
    categories:
    - nodegate
    kind: NodeClassReport
    listKind: NodeClassReportList
    plural: nodeclassreports
    singular: nodeclassreport
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.amiCount
      name: AMIs
      type: integer
    - jsonPath: .status.deprecates
      name: Deprecates
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="Synced")].status
      name: Synced
      priority: 1
      type: string
    - jsonPath: .status.kubernetesVersion
      name: Kubernetes
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      priority: 1
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NodeClassReport is nodegate's view of the EC2NodeClass of the
          same name, which owns it.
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
          status:
            default:
              observedGeneration: 0
            description: The default keeps Flux and Argo CD from taking a new report
              for a ready one.
            properties:
              amiCount:
                description: AMICount is the length of amis.
                format: int32
                type: integer
              amis:
                description: AMIs has one image for each set of requirements, newest
                  first.
                items:
                  description: AMI is a selected image and the instance types that
                    it serves.
                  properties:
                    creationTime:
                      description: CreationTime is when the image was made.
                      format: date-time
                      type: string
                    deprecated:
                      description: Deprecated is true once the image's deprecation
                        time has passed.
                      type: boolean
                    deprecationTime:
                      description: DeprecationTime is when its owner deprecates the
                        image, if that is planned.
                      format: date-time
                      type: string
                    id:
                      description: ID is the image's id.
                      type: string
                    name:
                      description: Name is the image's name.
                      type: string
                    ownerAlias:
                      description: OwnerAlias is amazon or aws-marketplace, where
                        AWS vouches for the owner.
                      type: string
                    ownerID:
                      description: OwnerID is the account that owns the image.
                      type: string
                    requirements:
                      description: Requirements are the node labels that an instance
                        type must have to use the image.
                      items:
                        description: |-
                          A node selector requirement is a selector that contains values, a key, and an operator
                          that relates the key and values.
                        properties:
                          key:
                            description: The label key that the selector applies to.
                            type: string
                          operator:
                            description: |-
                              Represents a key's relationship to a set of values.
                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                            type: string
                          values:
                            description: |-
                              An array of string values. If the operator is In or NotIn,
                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                              the values array must be empty. If the operator is Gt or Lt, the values
                              array must have a single element, which will be interpreted as an integer.
                              This array is replaced during a strategic merge patch.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - key
                        - operator
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - id
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              breakGlass:
                description: BreakGlass is the reason in the object's nodegate.io/break-glass
                  annotation.
                type: string
              checks:
                description: Checks hold what the class selects against the spec and
                  the cluster. Those that do not apply are left out.
                items:
                  description: Check is one thing about a node class that only AWS
                    can tell.
                  properties:
                    inputs:
                      description: Inputs is a digest of what was checked. While AWS
                        fails, the result stands for the same inputs.
                      type: string
                    message:
                      description: Message gives the cause and the fix, or why nothing
                        was checked.
                      type: string
                    name:
                      description: Name says what was checked.
                      type: string
                    reason:
                      description: Reason names the fault behind a warning or a failure.
                      type: string
                    result:
                      description: Result is how the check ended.
                      enum:
                      - Passed
                      - Warning
                      - Failed
                      - NotChecked
                      type: string
                  required:
                  - name
                  - result
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              clusterCIDR:
                description: ClusterCIDR is the cluster's service CIDR, which AL2023
                  nodes need to be told.
                type: string
              conditions:
                description: Conditions say whether nodes can launch, and if not,
                  why.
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
              deprecates:
                description: Deprecates is the earliest deprecation date among the
                  AMIs, as YYYY-MM-DD in UTC.
                type: string
              findings:
                description: Findings lists denials first. It is capped.
                items:
                  description: Finding is one violation of a rule.
                  properties:
                    field:
                      description: Field is the path of the value at fault.
                      type: string
                    message:
                      description: Message gives the cause and the fix.
                      type: string
                    policy:
                      description: Policy names the NodePolicy that defines the rule,
                        or that set its mode.
                      type: string
                    rule:
                      description: Rule is the rule's stable id.
                      type: string
                    severity:
                      description: Severity is what a create with this finding would
                        get. With audit or excepted, it would get nothing.
                      enum:
                      - warn
                      - deny
                      - audit
                      - excepted
                      type: string
                  required:
                  - field
                  - message
                  - rule
                  - severity
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              findingsOmitted:
                description: FindingsOmitted counts the findings past the cap.
                format: int32
                type: integer
              heldAMIs:
                description: HeldAMIs are images that a NodePolicy's minimum age keeps
                  out of amis, newest first. The list is capped.
                items:
                  description: HeldAMI is an image that is too new to select.
                  properties:
                    creationTime:
                      description: CreationTime is when the image was made.
                      format: date-time
                      type: string
                    deprecated:
                      description: Deprecated is true once the image's deprecation
                        time has passed.
                      type: boolean
                    deprecationTime:
                      description: DeprecationTime is when its owner deprecates the
                        image, if that is planned.
                      format: date-time
                      type: string
                    id:
                      description: ID is the image's id.
                      type: string
                    name:
                      description: Name is the image's name.
                      type: string
                    ownerAlias:
                      description: OwnerAlias is amazon or aws-marketplace, where
                        AWS vouches for the owner.
                      type: string
                    ownerID:
                      description: OwnerID is the account that owns the image.
                      type: string
                    requirements:
                      description: Requirements are the node labels that an instance
                        type must have to use the image.
                      items:
                        description: |-
                          A node selector requirement is a selector that contains values, a key, and an operator
                          that relates the key and values.
                        properties:
                          key:
                            description: The label key that the selector applies to.
                            type: string
                          operator:
                            description: |-
                              Represents a key's relationship to a set of values.
                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                            type: string
                          values:
                            description: |-
                              An array of string values. If the operator is In or NotIn,
                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                              the values array must be empty. If the operator is Gt or Lt, the values
                              array must have a single element, which will be interpreted as an integer.
                              This array is replaced during a strategic merge patch.
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - key
                        - operator
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                    until:
                      description: Until is when the image is old enough.
                      format: date-time
                      type: string
                  required:
                  - id
                  - until
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              instanceProfile:
                description: InstanceProfile is the name of the profile in use. For
                  a role, it is the one that Karpenter made.
                type: string
              karpenterAMIs:
                description: |-
                  KarpenterAMIs are the ids of the AMIs that Karpenter launches with now. It caches an alias
                  for a day, so a difference from amis is advance notice of a rollout.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              kubernetesVersion:
                description: KubernetesVersion is the major.minor that the class was
                  resolved and checked for.
                type: string
              lookups:
                description: Lookups say what each answer from AWS is about, so that
                  it can outlast an outage and a restart.
                items:
                  description: Lookup is the state of the AWS calls behind one condition.
                  properties:
                    answered:
                      description: Answered is a digest of the inputs that status
                        holds an answer for. It is empty if there is none.
                      type: string
                    condition:
                      description: Condition is the condition's type.
                      type: string
                    failingSince:
                      description: FailingSince is when the calls began to fail. It
                        is absent while they work.
                      format: date-time
                      type: string
                  required:
                  - condition
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              newerRelease:
                description: NewerRelease is the alias of the latest release, while
                  the spec pins an older one.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of this object that
                  the status describes.
                format: int64
                type: integer
              omittedByPolicy:
                description: OmittedByPolicy counts those of them that are a NodePolicy's,
                  so that its totals are whole.
                items:
                  description: PolicyCount is a number of findings of one NodePolicy.
                  properties:
                    count:
                      description: Count is how many there are.
                      format: int32
                      type: integer
                    policy:
                      description: Policy is the NodePolicy's name.
                      type: string
                    rule:
                      description: Rule is the rule's id.
                      type: string
                    severity:
                      description: Severity is that of the findings.
                      type: string
                  required:
                  - count
                  - policy
                  - rule
                  - severity
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              reason:
                description: Reason is the root cause while Ready is not True.
                type: string
              recheckDigest:
                description: RecheckDigest is a digest of the last nodegate.io/recheck
                  value that was acted on.
                type: string
              securityGroups:
                description: SecurityGroups are ordered by id. The list is capped.
                items:
                  description: SecurityGroup is a selected security group.
                  properties:
                    id:
                      description: ID is the group's id.
                      type: string
                    name:
                      description: Name is the group's name.
                      type: string
                  required:
                  - id
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              securityGroupsOmitted:
                description: SecurityGroupsOmitted counts the groups past the cap.
                format: int32
                type: integer
              sourceGeneration:
                description: SourceGeneration is the generation of the EC2NodeClass
                  that the status describes.
                format: int64
                type: integer
              subnets:
                description: Subnets are ordered by id. The list is capped.
                items:
                  description: Subnet is a selected subnet.
                  properties:
                    id:
                      description: ID is the subnet's id.
                      type: string
                    zone:
                      description: Zone is the availability zone's name in this account.
                      type: string
                    zoneID:
                      description: ZoneID is the availability zone's id, the same
                        in every account.
                      type: string
                  required:
                  - id
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              subnetsOmitted:
                description: SubnetsOmitted counts the subnets past the cap.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}

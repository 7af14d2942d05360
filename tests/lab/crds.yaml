# ARC's four kinds, with just enough schema to hold any object.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: autoscalingrunnersets.actions.github.com}
spec:
  group: actions.github.com
  scope: Namespaced
  names: {kind: AutoscalingRunnerSet, plural: autoscalingrunnersets}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: autoscalinglisteners.actions.github.com}
spec:
  group: actions.github.com
  scope: Namespaced
  names: {kind: AutoscalingListener, plural: autoscalinglisteners}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ephemeralrunnersets.actions.github.com}
spec:
  group: actions.github.com
  scope: Namespaced
  names: {kind: EphemeralRunnerSet, plural: ephemeralrunnersets}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ephemeralrunners.actions.github.com}
spec:
  group: actions.github.com
  scope: Namespaced
  names: {kind: EphemeralRunner, plural: ephemeralrunners}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}

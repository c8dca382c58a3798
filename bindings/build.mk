# Each package builds with its own language's tools. These files add its lint and its needs.
include $(wildcard bindings/*/build.mk)

# What the whole tree shares with the module's installed source.

VERSION := $(shell cat VERSION)
BUILD ?= build
ifneq ($(words $(BUILD)),1)
$(error BUILD must name one folder, and make cannot name one with a space: '$(BUILD)')
endif

# $(call quote,TEXT) is one word for the shell.
quote = '$(subst ','\'',$(1))'
# $(call assignments,NAMES) passes these variables to a command.
assignments = $(foreach name,$(1),$(name)=$(call quote,$($(name))))

# Users build the jar with Maven. For the tests and the benchmark its classes are put together with
# the library's objects, which needs no download.
JAVA_BUILD := $(BUILD)/java
JAVA_CLASSES := $(JAVA_BUILD)/direct
JAVA_SOURCES := $(wildcard bindings/java/src/main/java/fastrand/*.java)
JAVA_PROGRAMS := $(wildcard tests/bindings/java/*.java bench/java/*.java)
JAVA_FILES = $(filter %.java,$(FILES))
JDK := $(patsubst %/bin/javac,%,$(realpath $(shell command -v javac)))
JAVAC := javac --release 17 -Xlint:all -Werror
JNI_FLAGS := -isystem $(JDK)/include -isystem $(JDK)/include/linux
JNI_OBJECT := $(call objects,library,bindings/java/native/jni.c)
JAVA_PRODUCTS := $(JAVA_CLASSES)/ready $(JAVA_CLASSES)/fastrand/Linux-$(subst x86_64,amd64,$(shell uname -m)).so

TEST_PRODUCTS += $(if $(JDK),$(JAVA_PRODUCTS))

$(JNI_OBJECT): EXTRA_FLAGS = $(JNI_FLAGS)

.SECONDEXPANSION:
# Without debugging data, as in the jar: CRIU saves a deleted file only up to 1 MiB.
$(filter %.so,$(JAVA_PRODUCTS)): $(JNI_OBJECT) $$(LIB_OBJECTS)
	$(call link,-shared -pthread -Xlinker -S -Xlinker -znodelete)

$(JAVA_CLASSES)/ready: $(JAVA_SOURCES) $(JAVA_PROGRAMS)
	@echo "  JAVAC   $(@D)"
	@$(JAVAC) -d $(@D) $^ && cp -r bindings/java/src/main/resources/. $(@D) && touch $@

.PHONY: jar java-version lint-java

jar: ## Build the Java package, with Maven, as build/java/libfastrand.jar
	@mvn -B -q -f bindings/java -Doutput=$(call quote,$(abspath $(JAVA_BUILD))) package
	@ls $(JAVA_BUILD)/libfastrand.jar

sync-bindings: java-version
java-version:
	@sed -i 's|^\(  <version>\).*<|\1$(VERSION)<|' bindings/java/pom.xml
	@sed -i 's/\(super(NAME, "\)[^"]*/\1$(VERSION)/' $(filter %Provider.java,$(JAVA_SOURCES))

BINDING_LINTERS += lint-java
ifeq ($(JDK),)
NOT_LINTED += bindings/java/native/jni.c
lint-java:
	@echo "  SKIP    javac -Xlint, Checkstyle: there is no JDK"
else
TIDY_FLAGS += $(JNI_FLAGS)
NEEDS_lint += checkstyle:checkstyle
lint-java: $(JAVA_CLASSES)/ready
	@echo "  LINT    javac -Xlint, Checkstyle"
	@$(if $(JAVA_FILES),! checkstyle -c /google_checks.xml $(JAVA_FILES) 2>&1 | grep -E 'WARN|ERROR|Exception')
endif

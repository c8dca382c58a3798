<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example.fastrand</groupId>
  <artifactId>libfastrand</artifactId>
  <version>0.3.0</version>
  <description>Fast, cryptographically secure random bytes, safe across snapshots</description>
  <licenses><license><name>MIT</name></license></licenses>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <output>${project.basedir}/../../build/java</output>
  </properties>

  <build>
    <directory>${output}</directory>
    <finalName>libfastrand</finalName>
    <plugins>
      <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version></plugin>
      <plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
      <plugin><artifactId>maven-install-plugin</artifactId><version>3.1.3</version></plugin>
    </plugins>
  </build>

  <!-- Elsewhere the jar has no native part, and uses the platform's generator. -->
  <profiles>
    <profile>
      <id>linux</id>
      <activation><os><name>Linux</name></os></activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.5.0</version>
            <executions>
              <execution>
                <phase>process-classes</phase>
                <goals><goal>exec</goal></goals>
                <configuration>
                  <executable>sh</executable>
                  <arguments>
                    <argument>../compile.sh</argument>
                    <argument>${project.build.outputDirectory}/fastrand/Linux-${os.arch}.so</argument>
                    <argument>-I${java.home}/include</argument>
                    <argument>-I${java.home}/include/linux</argument>
                    <argument>native/jni.c</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

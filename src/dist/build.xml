<?xml version="1.0" encoding="UTF-8"?>
<!-- Lays out the installable folder, and packs it. Maven runs this in its package phase. -->
<project default="archive">
  <property name="home" location="${project.build.directory}/lungo"/>
  <property name="parts" location="${project.build.directory}/parts"/>

  <target name="folder">
    <delete dir="${home}"/>
    <copy todir="${home}/bin">
      <fileset dir="src/dist/bin"/>
    </copy>
    <chmod file="${home}/bin/lungo" perm="755"/>

    <!-- Left out: jars that are repackaged below, and those that only the OpenAI SDK's typed client or a compiler needs, and JUnit 4, which a project brings itself. -->
    <copy todir="${home}/lib" flatten="true">
      <restrict>
        <path path="${libraries}"/>
        <name name="*.jar"/>
        <not>
          <name regex="[/\\](openai-java-core|org.eclipse.jgit|org.eclipse.lsp4j(.jsonrpc)?|picocli|kotlin-reflect|kotlin-stdlib-(common|jdk.)|okio|jsonschema-[a-z]+[-a-z2]*|classmate|swagger-annotations|error_prone_annotations|jackson-dataformat-yaml|junit|hamcrest-core|apiguardian-api)-[0-9.]+(-r)?\.jar$"/>
        </not>
      </restrict>
    </copy>

    <!-- Of the SDK's 75 MB, lungo uses the HTTP layer. -->
    <zip destfile="${home}/lib/openai-java-http.jar">
      <zipfileset src="${com.openai:openai-java-core:jar}"
          includes="com/openai/core/** com/openai/errors/** META-INF/LICENSE* META-INF/NOTICE*"/>
    </zip>

    <!-- Classes from a signed jar cannot go into the start-up archive, and checking the signature would slow the first edit. -->
    <zip destfile="${home}/lib/jgit.jar">
      <zipfileset src="${org.eclipse.jgit:org.eclipse.jgit:jar}" includes="org/** about.html"/>
    </zip>
    <zip destfile="${home}/lib/lsp4j.jar">
      <zipfileset src="${org.eclipse.lsp4j:org.eclipse.lsp4j:jar}" includes="org/** about.html"/>
      <zipfileset src="${org.eclipse.lsp4j:org.eclipse.lsp4j.jsonrpc:jar}" includes="org/eclipse/lsp4j/jsonrpc/**"/>
    </zip>

    <!-- picocli's own class files are too old to go into the start-up archive, which would cost 50 ms at each start. So it is recompiled. -->
    <unzip src="${parts}/picocli-sources.jar" dest="${parts}/picocli" overwrite="false">
      <patternset includes="picocli/*.java"/>
    </unzip>
    <javac srcdir="${parts}/picocli" destdir="${parts}/picocli" release="17" nowarn="true"
        encoding="UTF-8" includeantruntime="false" fork="true">
      <compilerarg value="-XDstringConcat=inline"/>
      <compilerarg value="-J-XX:TieredStopAtLevel=1"/>
    </javac>
    <jar destfile="${home}/lib/picocli.jar" basedir="${parts}/picocli" includes="**/*.class"/>

    <!-- JLine would otherwise unpack its library into a temporary folder at each start. -->
    <unzip src="${org.jline:jline-native:jar}" dest="${home}/lib/jline">
      <globmapper from="org/jline/nativ/*" to="*"/>
      <patternset includes="**/Linux/**/* **/Mac/**/* **/FreeBSD/**/*"/>
    </unzip>

    <!-- The JVM opens jars in this order until it finds what the start-up archive lacks. -->
    <pathconvert property="class.path" pathsep=" ">
      <union>
        <fileset dir="${home}/lib" includes="tree-sitter*"/>
        <fileset dir="${home}/lib" includes="picocli* openai* ok* kotlin* jackson-* jspecify*"/>
        <fileset dir="${home}/lib" includes="jline*.jar"/>
        <fileset dir="${home}/lib" includes="*.jar" excludes="gson* lsp4j* vineflower* junit* opentest4j*"/>
        <fileset dir="${home}/lib" includes="*.jar"/>
      </union>
      <flattenmapper/>
    </pathconvert>
    <!-- The classes that are copied into other JVMs by name keep their lambdas. -->
    <property name="copied" value="**/probe/** **/BridgeMain*"/>
    <delete dir="${parts}/classes"/>
    <copy todir="${parts}/classes">
      <fileset dir="${project.build.outputDirectory}" excludes="${copied}"/>
    </copy>
    <java classname="dev.lungo.cli.warmup.LambdaDesugarer" classpath="${build.steps}" fork="true" failonerror="true">
      <jvmarg value="-XX:TieredStopAtLevel=1"/>
      <arg file="${parts}/classes"/>
    </java>
    <!-- With an index, Java 17 need not open every jar whenever it looks for a service. -->
    <jar destfile="${home}/lib/lungo.jar" basedir="${parts}/classes" excludes="**/LambdaDesugarer*"
        index="true" indexMetaInf="true">
      <fileset dir="${project.build.outputDirectory}" includes="${copied}"/>
      <indexjars>
        <fileset dir="${home}/lib" includes="*.jar" excludes="lungo.jar"/>
      </indexjars>
      <manifest>
        <attribute name="Main-Class" value="dev.lungo.cli.Main"/>
        <attribute name="Class-Path" value="${class.path}"/>
        <attribute name="Enable-Native-Access" value="ALL-UNNAMED"/>
        <attribute name="Implementation-Version" value="${project.version}"/>
      </manifest>
    </jar>

    <java classname="dev.lungo.cli.ManPage" classpath="${home}/lib/lungo.jar" fork="true" failonerror="true">
      <jvmarg value="-XX:TieredStopAtLevel=1"/>
      <arg file="${home}/share"/>
    </java>
    <java classname="dev.lungo.cli.BundledLicenses" classpath="${home}/lib/lungo.jar" fork="true" failonerror="true">
      <jvmarg value="-XX:TieredStopAtLevel=1"/>
      <arg file="${home}/lib"/>
      <arg file="src/dist/licenses"/>
      <arg file="${home}/share/licenses"/>
    </java>
    <copy todir="${home}/share/doc/lungo">
      <fileset dir="." includes="README.md CHANGELOG.md docs/**"/>
    </copy>
  </target>

  <target name="archive" depends="folder" unless="launcher">
    <property name="name" value="lungo-${project.version}"/>
    <tar destfile="${project.build.directory}/${name}.tar.gz" compression="gzip" longfile="posix">
      <tarfileset dir="${home}" prefix="${name}" includes="bin/lungo" filemode="755"/>
      <tarfileset dir="${home}" prefix="${name}" excludes="bin/lungo"/>
    </tar>
  </target>
</project>

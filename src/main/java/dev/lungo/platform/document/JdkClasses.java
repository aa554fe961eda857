package dev.lungo.platform.document;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The classes of the JDK on which lungo runs. */
final class JdkClasses {
  /** Its sources, which many installations lack. The top folders are named after the modules. */
  static final Path SOURCES = Path.of(System.getProperty("java.home"), "lib", "src.zip");

  private JdkClasses() {}

  /** The class files that fit a name, with their modules. Internal ones need their full name. */
  static Map<String, String> named(ClassName name) throws IOException {
    Map<String, String> modules = new TreeMap<>();
    for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
      Set<String> exported =
          module.descriptor().exports().stream()
              .filter(export -> !export.isQualified())
              .map(ModuleDescriptor.Exports::source)
              .collect(toSet());
      try (ModuleReader reader = module.open()) {
        for (String file : reader.list().filter(each -> name.fit(each).isPresent()).toList()) {
          String itsPackage = file.substring(0, file.lastIndexOf('/')).replace('/', '.');
          if (exported.contains(itsPackage) || ClassName.of(file).equals(name.dotted())) {
            modules.put(file, module.descriptor().name());
          }
        }
      }
    }
    return modules;
  }

  /** The bytes of a top-level class and of those nested in it, by path. */
  static Map<String, byte[]> withNested(String module, String classFile) throws IOException {
    String nested = ClassName.nestedPrefix(classFile);
    Map<String, byte[]> files = new HashMap<>();
    try (ModuleReader reader = ModuleFinder.ofSystem().find(module).orElseThrow().open()) {
      for (String file :
          reader
              .list()
              .filter(each -> each.equals(classFile) || each.startsWith(nested))
              .toList()) {
        try (InputStream in = reader.open(file).orElseThrow()) {
          files.put(file, in.readAllBytes());
        }
      }
    }
    return files;
  }
}

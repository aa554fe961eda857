package dev.lungo.cli.warmup;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.V17;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A build step that turns each lambda and method reference into an ordinary class. The JVM would
 * make the same class when the lambda is first used, through method handles, which costs about a
 * tenth of a short task's CPU time even with a start-up archive. The new class joins the nest of
 * the lambda's class, so it can call the private method that holds the lambda's body.
 */
final class LambdaDesugarer {
  private static final Type OBJECT = Type.getType(Object.class);
  private static final String FACTORY = "of";

  private final InvokeDynamicInsnNode site;
  private final Type self;
  private final Type[] captured;
  private final ClassNode made = new ClassNode();

  private LambdaDesugarer(String name, InvokeDynamicInsnNode site) {
    this.site = site;
    self = Type.getObjectType(name);
    captured = Type.getArgumentTypes(site.desc);
    String[] implemented = {Type.getReturnType(site.desc).getInternalName()};
    made.visit(V17, ACC_FINAL | ACC_SYNTHETIC, name, null, OBJECT.getInternalName(), implemented);
    addConstructorAndFactory();
    addInterfaceMethod();
  }

  /** The one argument is a folder of classes, which are rewritten in place. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    Map<String, ClassNode> classes = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(type, 0);
        classes.put(type.name, type);
      }
    }
    List<ClassNode> all = new ArrayList<>(classes.values());
    for (ClassNode type : classes.values()) {
      String host = type.nestHostClass == null ? type.name : type.nestHostClass;
      all.addAll(desugar(type, requireNonNull(classes.get(host))));
    }
    for (ClassNode type : all) {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(writer);
      Files.write(folder.resolve(type.name + ".class"), writer.toByteArray());
    }
  }

  /** Returns the new classes. Serializable lambdas have another bootstrap method, and stay. */
  private static List<ClassNode> desugar(ClassNode type, ClassNode nestHost) {
    List<ClassNode> lambdas = new ArrayList<>();
    for (MethodNode method : type.methods) {
      method.localVariables = null; // Only a debugger reads their names, and they take memory.
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof InvokeDynamicInsnNode site
            && site.bsm.getName().equals("metafactory")) {
          String name = type.name + "$Lambda$" + lambdas.size();
          ClassNode lambda = new LambdaDesugarer(name, site).made;
          lambda.visitNestHost(nestHost.name);
          nestHost.visitNestMember(name);
          lambdas.add(lambda);
          method.instructions.set(site, new MethodInsnNode(INVOKESTATIC, name, FACTORY, site.desc));
        }
      }
    }
    return lambdas;
  }

  private void addConstructorAndFactory() {
    Method constructor = new Method("<init>", Type.VOID_TYPE, captured);
    GeneratorAdapter code = begin(0, constructor);
    code.loadThis();
    code.invokeConstructor(OBJECT, new Method("<init>", "()V"));
    for (int i = 0; i < captured.length; i++) {
      made.visitField(ACC_FINAL, "captured" + i, captured[i].getDescriptor(), null, null);
      code.loadThis();
      code.loadArg(i);
      code.putField(self, "captured" + i, captured[i]);
    }
    code.returnValue();

    code = begin(ACC_STATIC, new Method(FACTORY, site.desc));
    code.newInstance(self);
    code.dup();
    code.loadArgs();
    code.invokeConstructor(self, constructor);
    code.returnValue();
  }

  /** The site's three arguments are those of {@link java.lang.invoke.LambdaMetafactory}. */
  private void addInterfaceMethod() {
    Type erased = (Type) site.bsmArgs[0];
    Handle body = (Handle) site.bsmArgs[1];
    Type[] actual = ((Type) site.bsmArgs[2]).getArgumentTypes();
    Type owner = Type.getObjectType(body.getOwner());
    List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(body.getDesc())));
    Type result = Type.getReturnType(body.getDesc());
    GeneratorAdapter code = begin(ACC_PUBLIC, new Method(site.name, erased.getDescriptor()));
    int call = INVOKESTATIC;
    if (body.getTag() == H_NEWINVOKESPECIAL) {
      call = INVOKESPECIAL;
      result = owner;
      code.newInstance(owner);
      code.dup();
    } else if (body.getTag() != H_INVOKESTATIC) {
      call = body.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
      parameters.add(0, owner);
    }
    for (int i = 0; i < captured.length; i++) {
      code.loadThis();
      code.getField(self, "captured" + i, captured[i]);
    }
    for (int i = 0; i < actual.length; i++) {
      code.loadArg(i);
      convert(code, erased.getArgumentTypes()[i], actual[i]);
      convert(code, actual[i], parameters.get(captured.length + i));
    }
    code.visitMethodInsn(call, body.getOwner(), body.getName(), body.getDesc(), body.isInterface());
    if (!erased.getReturnType().equals(Type.VOID_TYPE)) {
      convert(code, result, erased.getReturnType());
    }
    code.returnValue();
  }

  private GeneratorAdapter begin(int access, Method method) {
    return new GeneratorAdapter(access, method, null, null, made);
  }

  /** Casts, widens, boxes or unboxes the value on top of the stack. */
  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (isPrimitive(to) && from.equals(Type.getType(Character.class))) {
      code.unbox(Type.CHAR_TYPE); // It can be widened to a number, but is no Number.
      code.cast(Type.CHAR_TYPE, to);
    } else if (isPrimitive(to)) {
      code.unbox(to);
    } else if (!from.equals(to)) {
      code.checkCast(to);
    }
  }

  private static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }
}

package dev.lungo.tool;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an optional argument that is accepted but left out of the schema, so it costs no tokens. It
 * serves models that have learnt it from another agent, or that a result has just told to use it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Unlisted {}

/**
 * The embedding API, and all the wiring. {@link dev.lungo.agent.Agent} is what front ends and
 * programs call. {@code Assembly} lists the features, and each {@code …Wiring} class turns one
 * feature's settings into objects and plugs them into {@code Parts}.
 */
@NullMarked
package dev.lungo.agent;

import org.jspecify.annotations.NullMarked;

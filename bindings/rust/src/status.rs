// SPDX-License-Identifier: MIT
//! What a generator can promise about clones of a virtual machine.

/// How soon two clones of one snapshot differ. See COPIES in libfastrand(3).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CloneDetection {
    /// When the system's generator does, and nothing is known to tell that of a clone.
    Undetected,
    /// A moment after the restore, once the hypervisor has reported it.
    Reported,
    /// From the first call that begins after the restore.
    Immediate,
}

/// The result of [`Rng::clone_status`](crate::Rng::clone_status).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CloneStatus {
    /// The level.
    pub detection: CloneDetection,
    /// What it rests on: `"none"`, or words such as `"vmclock module"`.
    pub source: &'static str,
    /// Why the level is no higher.
    pub problem: Option<&'static str>,
}
